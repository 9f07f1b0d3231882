allowBuilds:
  better-sqlite3: true
  cloudflared: false
  koffi: false
  node-pty: false
