shell: |
  git init -q --bare remote; cd "$MEMORY"; git init -q; git remote add origin "$HOME/remote"
  git add .; GIT_COMMITTER_DATE=2026-01-01T12:00:00Z git commit -qm pushed; git push -q origin HEAD
  echo more >> log.md; GIT_COMMITTER_DATE=2027-02-22T12:00:00Z git commit -qam local
