# Each Service's name becomes its `job` label, which the rules rely on.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: venire
spec:
  selector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [venire-api, venire-worker]}
  endpoints:
    - {port: http, path: /metrics, interval: 5s}
