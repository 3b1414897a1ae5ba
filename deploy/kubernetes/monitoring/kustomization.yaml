# Needs the Prometheus operator's resource definitions.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../grafana, rules.yaml, service-monitor.yaml]
