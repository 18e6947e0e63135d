#!/usr/bin/env bash
# The five checks of §6.5 in plain bash and grep, as the spec asks for them. Usage: spec_lint.sh MEMORY_DIR DEV_DIR
cd "$1" || exit 2
dev=$2
now=$(date +%s)
key() { sed -n "s/^ *$1: *//p" "$2" | head -1; }
age() { echo $(((now - $(date -d "$1" +%s)) / 86400)); }

for file in *.md; do
    case $file in MEMORY.md | log.md) continue ;; esac
    day=$(key event_date "$file")
    [ -n "$day" ] && [ "$(age "$day")" -gt 30 ] && echo "stale: $file"
    grep -qF "($file)" MEMORY.md || echo "orphan: $file"
    grep -o '`[^` ]*`' "$file" | tr -d '`()' | sort -u | while read -r token; do
        case $token in
            */*) [ -e "$dev/$token" ] ;;
            *) grep -rqF --exclude-dir=.git -- "$token" "$dev" ;;
        esac || echo "dead: $file $token"
    done
    for old in $(key updates "$file" | tr -d '[],'); do
        grep -qs "superseded_by: $file" "archive/$old" || echo "chain: $file $old"
    done
done
grep -o '([^)]*\.md)' MEMORY.md | tr -d '()' | while read -r file; do
    [ -e "$file" ] || echo "orphan: $file"
done
for file in archive/*.md; do
    [ -e "$file" ] || continue
    [ "$(age "$(key created "$(key superseded_by "$file")")")" -gt 180 ] && echo "expired: $file"
done
exit 0
