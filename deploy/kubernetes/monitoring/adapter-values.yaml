# Helm values for prometheus-adapter, which gives the autoscaler each pod's requests in flight.
# Add `prometheus.url` for your Prometheus.
rules:
  custom:
    - seriesQuery: venire_requests_in_flight{job="venire-api"}
      resources:
        overrides:
          namespace: {resource: namespace}
          pod: {resource: pod}
      name: {as: venire_requests_in_flight}
      metricsQuery: sum by (<<.GroupBy>>) (avg_over_time(<<.Series>>{<<.LabelMatchers>>}[1m]))
