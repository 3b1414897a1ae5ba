apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: venire-api
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: venire-api}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    # Served by prometheus-adapter, with ../monitoring/adapter-values.yaml. A comparison takes two
    # of a judge's 256 slots, so calls start to queue at 128 requests.
    - type: Pods
      pods:
        metric: {name: venire_requests_in_flight}
        target: {type: AverageValue, averageValue: "100"}
    # Cache hits fill the core with hardly any in flight.
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 300
      policies:
        - {type: Percent, value: 25, periodSeconds: 90}
