<?xml version="1.0" encoding="utf-8"?>
<testsuites name="pytest tests">
  <testsuite name="memvet" errors="0" failures="4" skipped="9" tests="78" timestamp="2027-03-01T00:00:00">
    <testcase classname="memvet.lint" name="secret[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="secret[shop]">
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
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="supersession-chain[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="archive-expired[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="archive-expired[shop]">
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
    <testcase classname="memvet.lint" name="stale-citation[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="stale-citation[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-note[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-note[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-anchor[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-anchor[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-evidence[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="inbox-evidence[shop]">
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
      <failure message="Failed:   warning  project_invoices.md:6 describes an event 48 days old [ee18adaaf779]&#10;           → Confirm it and set `verified_at`, or supersede it.">warning  project_invoices.md:6 describes an event 48 days old [ee18adaaf779]
           → Confirm it and set `verified_at`, or supersede it.</failure>
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="stale-project[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="relative-date[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="relative-date[shop]">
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
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="claude-md-long[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="claude-md-long[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-import[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-import[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-project-path[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-project-path[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-home-path[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="dead-home-path[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="skill-frontmatter[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="skill-frontmatter[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="agent-frontmatter[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="agent-frontmatter[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="vague-description[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="vague-description[shop]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="overlapping-triggers[shared]">
      <system-out>--------------------------------- Captured Out ---------------------------------

</system-out>
    </testcase>
    <testcase classname="memvet.lint" name="overlapping-triggers[shop]">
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
  </testsuite>
</testsuites>
