allowBuilds:
  better-sqlite3: true
  koffi: false
  node-pty: false
