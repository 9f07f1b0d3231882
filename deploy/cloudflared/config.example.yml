# A locally managed Cloudflare Tunnel for Gatehouse. "gatehouse setup" can do all this for you.
#
#   cloudflared tunnel login
#   cloudflared tunnel create gatehouse
#   cloudflared tunnel route dns gatehouse gate.example.com
#
# Copy this file, fill in the id and the path that "create" printed, and add to your .env:
#
#   GATEHOUSE_TUNNEL=cloudflare
#   GATEHOUSE_TUNNEL_CONFIG=/full/path/to/your/copy.yml
#   GATEHOUSE_PUBLIC_URL=https://gate.example.com
tunnel: 00000000-0000-0000-0000-000000000000
# On Windows, write the path in single quotes: 'C:\Users\you\.cloudflared\<id>.json'
credentials-file: /home/you/.cloudflared/00000000-0000-0000-0000-000000000000.json

ingress:
  # The gateway's port. Never route to the admin port, 8790.
  - hostname: gate.example.com
    service: http://127.0.0.1:8789
  - service: http_status:404
