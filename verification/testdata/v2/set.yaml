family: notes
servers:
  a: {command: testserver, args: [-file, a.json], allow: ["*"]}
  b: {command: testserver, args: [-file, b.json, approval], allow: ["*"]}
