<?xml version="1.0" encoding="utf-8"?>
<testsuites name="memvet">
  <testsuite name="local" timestamp="2027-03-01T00:00:00" tests="78" failures="4" errors="0" skipped="9">
    <testcase classname="memvet.lint" name="stale-project" file="~/.claude/memory">
      <failure message="Project memories are recent">warning: project_invoices.md:6 describes an event 48 days old [ee18adaaf779] Confirm it and set `verified_at`, or supersede it.</failure>
    </testcase>
    <testcase classname="memvet.lint" name="stale-project[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="orphan" file="~/.claude/memory">
      <failure message="The index and the files agree">warning: reference_dashboard.md is not in the index [1fae048ed54d] Add its line to MEMORY.md, or run `memvet fix`.</failure>
    </testcase>
    <testcase classname="memvet.lint" name="orphan[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="dead-reference" file="~/.claude/memory">
      <failure message="Paths and symbols in memories still exist">warning: project_invoices.md:9 mentions `shop/jobs/invoices.py`, which was renamed to `shop/billing/invoices.py` in commit 02f49d8 of `shop` on 2027-02-09 [4c2a8d6a08bb] Write `shop/billing/invoices.py` instead.</failure>
    </testcase>
    <testcase classname="memvet.lint" name="dead-reference[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="supersession-chain" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="supersession-chain[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="archive-expired" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="archive-expired[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="unclaimed-change" file="~/.claude/memory">
      <skipped message="not applicable: the memory folder is not kept in git" />
    </testcase>
    <testcase classname="memvet.lint" name="unclaimed-change[shop]" file="~/.claude/shop-memory">
      <skipped message="not applicable: this is one of the client's native folders, not the harness" />
    </testcase>
    <testcase classname="memvet.lint" name="stale-claim" file="~/.claude/memory">
      <skipped message="not applicable: the memory folder is not kept in git" />
    </testcase>
    <testcase classname="memvet.lint" name="stale-claim[shop]" file="~/.claude/shop-memory">
      <skipped message="not applicable: this is one of the client's native folders, not the harness" />
    </testcase>
    <testcase classname="memvet.lint" name="unpushed-history" file="~/.claude/memory">
      <skipped message="not applicable: the memory folder is not kept in git" />
    </testcase>
    <testcase classname="memvet.lint" name="unpushed-history[shop]" file="~/.claude/shop-memory">
      <skipped message="not applicable: this is one of the client's native folders, not the harness" />
    </testcase>
    <testcase classname="memvet.lint" name="secret" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="secret[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="duplicate" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="duplicate[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="memory-size" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="memory-size[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="feedback-reasons" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="feedback-reasons[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="confidence" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="confidence[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="frontmatter" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="frontmatter[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="unreadable-file" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="unreadable-file[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="conflict-marker" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="conflict-marker[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="inbox-note" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="inbox-note[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="inbox-anchor" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="inbox-anchor[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="inbox-evidence" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="inbox-evidence[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="index-overflow" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="index-overflow[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="index-line-length" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="index-line-length[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="index-duplicate" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="index-duplicate[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="index-cluster" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="index-cluster[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="index-only-fact" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="index-only-fact[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="broken-link" file="~/.claude/memory">
      <failure message="Links between memories resolve">warning: project_database.md:9 links to `backup-schedule`, and no memory has that name [b53681ac7b99] Correct the name, or take the link out.</failure>
    </testcase>
    <testcase classname="memvet.lint" name="broken-link[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="log-format" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="log-format[shop]" file="~/.claude/shop-memory">
      <skipped message="not applicable: memvet keeps no log in this folder" />
    </testcase>
    <testcase classname="memvet.lint" name="log-append-only" file="~/.claude/memory">
      <skipped message="not applicable: the log is not in git, and no weekly run has seen it yet" />
    </testcase>
    <testcase classname="memvet.lint" name="log-append-only[shop]" file="~/.claude/shop-memory">
      <skipped message="not applicable: memvet keeps no log in this folder" />
    </testcase>
    <testcase classname="memvet.lint" name="stale-citation" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="stale-citation[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="relative-date" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="relative-date[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="overdue-item" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="overdue-item[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="unreadable-instructions" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="unreadable-instructions[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="claude-md-long" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="claude-md-long[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="dead-import" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="dead-import[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="skill-frontmatter" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="skill-frontmatter[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="agent-frontmatter" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="agent-frontmatter[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="vague-description" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="vague-description[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="overlapping-triggers" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="overlapping-triggers[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="dead-project-path" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="dead-project-path[shop]" file="~/.claude/shop-memory" />
    <testcase classname="memvet.lint" name="dead-home-path" file="~/.claude/memory" />
    <testcase classname="memvet.lint" name="dead-home-path[shop]" file="~/.claude/shop-memory" />
  </testsuite>
</testsuites>
