image: registry.example.com/shop:1.4.0
uploads:
  name: uploads
  size: 10Gi
