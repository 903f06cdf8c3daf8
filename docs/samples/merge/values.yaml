configs:
  cm:
    url: https://argocd.example.com # behind the VPN
  params:
    server.insecure: true
