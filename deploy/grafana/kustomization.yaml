apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: venire-dashboard
    files: [dashboards/venire.json]
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"  # what the Grafana chart's sidecar looks for
