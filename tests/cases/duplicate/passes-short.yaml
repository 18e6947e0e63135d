memories:
  a.md: {body: "Write services in C++."}
  b.md: {body: "Write services in C#."}
  api.md: {body: "Port 443."}
  web.md: {body: "Port 443."}
  empty.md: {body: ""}
  empty-too.md: {body: ""}
