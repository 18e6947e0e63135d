<?xml version="1.0" encoding="utf-8"?>
<testsuites name="pytest tests">
  <testsuite name="memvet" errors="0" failures="4" skipped="48" tests="100" timestamp="2027-03-01T00:00:00">
    <testcase classname="memvet.lint" name="changed-code[shared]">
      <skipped type="pytest.skip" message="not applicable: --changed was not given" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="changed-code[shop]">
      <skipped type="pytest.skip" message="not applicable: --changed was not given" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="secret[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="secret[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="retired-fact[shared]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="retired-fact[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="memory-size[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="memory-size[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="feedback-reasons[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="feedback-reasons[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="confidence[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="confidence[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="frontmatter[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="frontmatter[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unreadable-file[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unreadable-file[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="misnamed-memory[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="misnamed-memory[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="sync-conflict[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="sync-conflict[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="conflict-marker[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="conflict-marker[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="orphan[shared]">
      <failure message="Failed:   warning  reference_dashboard.md is not in the index [1fae048ed54d]&#10;           → Add its line to MEMORY.md, or run `memvet fix`.">warning  reference_dashboard.md is not in the index [1fae048ed54d]
           → Add its line to MEMORY.md, or run `memvet fix`.</failure>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="orphan[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-disagrees[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-disagrees[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-overflow[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-overflow[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-line-length[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-line-length[shop]">
      <skipped type="pytest.skip" message="not applicable: the index has room to spare" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-duplicate[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-duplicate[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-cluster[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-cluster[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-only-fact[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="index-only-fact[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="supersession-chain[shared]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="supersession-chain[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="archive-expired[shared]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="archive-expired[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="broken-link[shared]">
      <failure message="Failed:   warning  project_database.md:9 links to `backup-schedule`, and no memory has that name [b53681ac7b99]&#10;           → Correct the name, or take the link out.">warning  project_database.md:9 links to `backup-schedule`, and no memory has that name [b53681ac7b99]
           → Correct the name, or take the link out.</failure>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="broken-link[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="log-format[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="log-format[shop]">
      <skipped type="pytest.skip" message="not applicable: memvet keeps no log in this folder" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unlogged-memory[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------
  note     reference_dashboard.md is never mentioned in the log [369ba3cbce24]
           → Append `- added reference_dashboard.md — what it says` to log.md, under today's heading.
</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unlogged-memory[shop]">
      <skipped type="pytest.skip" message="not applicable: this is one of the client's native folders, not the harness" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="log-append-only[shared]">
      <skipped type="pytest.skip" message="not applicable: the log is not in git, and no weekly run has seen it yet" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="log-append-only[shop]">
      <skipped type="pytest.skip" message="not applicable: memvet keeps no log in this folder" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="lost-memory[shared]">
      <skipped type="pytest.skip" message="not applicable: memvet has recorded no earlier versions of this folder yet" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="lost-memory[shop]">
      <skipped type="pytest.skip" message="not applicable: memvet has recorded no earlier versions of this folder yet" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="config-and-acks[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="config-and-acks[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="stale-citation[shared]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="stale-citation[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-note[shared]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-note[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-anchor[shared]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-anchor[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-evidence[shared]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-evidence[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unclaimed-change[shared]">
      <skipped type="pytest.skip" message="not applicable: the memory folder is not kept in git" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unclaimed-change[shop]">
      <skipped type="pytest.skip" message="not applicable: this is one of the client's native folders, not the harness" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="stale-claim[shared]">
      <skipped type="pytest.skip" message="not applicable: the memory folder is not kept in git" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="stale-claim[shop]">
      <skipped type="pytest.skip" message="not applicable: this is one of the client's native folders, not the harness" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unpushed-history[shared]">
      <skipped type="pytest.skip" message="not applicable: the memory folder is not kept in git" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unpushed-history[shop]">
      <skipped type="pytest.skip" message="not applicable: this is one of the client's native folders, not the harness" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="stale-project[shared]">
      <failure message="Failed:   warning  project_invoices.md:6 describes an event 48 days old [ee18adaaf779]&#10;           → If it still holds, run `memvet confirm` on it. If not, run `memvet retire`, or supersede it.">warning  project_invoices.md:6 describes an event 48 days old [ee18adaaf779]
           → If it still holds, run `memvet confirm` on it. If not, run `memvet retire`, or supersede it.</failure>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="stale-project[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="relative-date[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="relative-date[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="overdue-item[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="overdue-item[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unreadable-instructions[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unreadable-instructions[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unloaded-instructions[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="unloaded-instructions[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="no-instructions[shared]">
      <skipped type="pytest.skip" message="not applicable: this is not a project's own memory" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="no-instructions[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------
  note     ~/Development/shop has 1 memory, and no CLAUDE.md, AGENTS.md or .claude/rules/ [6347a65e7c73]
           → Put what every session needs in a CLAUDE.md; the client's /init drafts one.
</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="claude-md-long[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="claude-md-long[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-import[shared]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-import[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="skill-frontmatter[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="skill-frontmatter[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="agent-frontmatter[shared]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="agent-frontmatter[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="vague-description[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="vague-description[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="overlapping-triggers[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="overlapping-triggers[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-home-path[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-home-path[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-task[shared]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-task[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="duplicate[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="duplicate[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-reference[shared]">
      <failure message="Failed:   warning  project_invoices.md:9 mentions `shop/jobs/invoices.py`, which was renamed to `shop/billing/invoices.py` in commit 02f49d8 of `shop` on 2027-02-09 [4c2a8d6a08bb]&#10;           → Write `shop/billing/invoices.py` instead.">warning  project_invoices.md:9 mentions `shop/jobs/invoices.py`, which was renamed to `shop/billing/invoices.py` in commit 02f49d8 of `shop` on 2027-02-09 [4c2a8d6a08bb]
           → Write `shop/billing/invoices.py` instead.</failure>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-reference[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-project-path[shared]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-project-path[shop]">
      <skipped type="pytest.skip" message="not applicable: there was nothing to examine" />
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
  </testsuite>
</testsuites>
