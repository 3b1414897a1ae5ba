apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: venire-gateway
    files: [start, nginx.conf, problems.conf, repeatable.conf]
