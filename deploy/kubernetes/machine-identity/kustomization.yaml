# For judges with `machine_identity = true`. It is apart from the base, since it lets the pods
# reach the cloud's credentials.
resources:
  - network-policy.yaml
