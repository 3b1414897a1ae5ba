apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: venire-gateway
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: venire-gateway}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8080}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: venire-api}
      ports: [{port: 8000}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
# The replicas believe X-Tenant, so nothing but the gateway may send it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: venire-api
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: venire-api}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: venire-gateway}
      ports: [{port: 8000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: venire-judging
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [venire-api, venire-worker]}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
          podSelector:
            matchLabels: {app.kubernetes.io/name: prometheus}
      ports: [{port: 8000}]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports: [{port: 443}]  # vendors. Add the ports of your own judges and trace collector
    - ports: [{port: 6379}, {port: 6380}, {port: 26379}]  # Redis: plain, TLS, Sentinel
    - ports: [{port: 5432}]  # PostgreSQL
