memories:
  not-yet.md: {verified_at: "null", event_date: "~"}
  own-keys.md: {types: [a, b], names: [c]}
files:
  left-to-conflict-marker.md: "---\nname: x\n<<<<<<< HEAD\ntype: user\n=======\ntype: project\n>>>>>>> other\n---\n"
