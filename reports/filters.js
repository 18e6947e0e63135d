// Filters the table of findings. A link with data-project, data-rule or data-severity chooses those values.
(() => {
  const form = document.getElementById("filters");
  const rows = [...document.querySelectorAll("#findings tr[data-rule]")];

  function apply() {
    const [project, rule, severity] = ["project", "rule", "severity"].map((name) => form.elements[name].value);
    for (const row of rows) {
      const own = row.dataset;
      const isOther = (project && own.project !== project) || (rule && own.rule !== rule);
      row.hidden = Boolean(isOther || (severity && !severity.includes(own.severity)));
    }
    for (const section of document.querySelectorAll("#findings tbody")) {
      section.hidden = !section.querySelector("tr[data-rule]:not([hidden])");
    }
    form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
  }

  for (const link of document.querySelectorAll('#memvet a[href="#filters"]')) {
    link.addEventListener("click", () => {
      for (const choice of form.querySelectorAll("select")) choice.value = link.dataset[choice.name] ?? "";
      apply();
    });
  }
  form.addEventListener("change", apply);
  apply();
})();
