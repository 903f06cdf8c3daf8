# The team's rule for this kind keeps the migration waiting until the database is ready.
apiVersion: example.com/v1
kind: Database
metadata:
  name: orders
spec:
  engine: postgres
