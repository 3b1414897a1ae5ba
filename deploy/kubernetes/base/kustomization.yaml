apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs: {app.kubernetes.io/part-of: venire}
    includeTemplates: true
resources:
  - ../../gateway
  - ../../service
  - api.yaml
  - autoscaler.yaml
  - gateway.yaml
  - network-policies.yaml
  - worker.yaml
