global:
  scrape_interval: 5s  # requests in flight is a gauge, and a slower scrape misses its bursts
  evaluation_interval: 15s

rule_files: [rules.yml]

# To be told of alerts:
# alerting:
#   alertmanagers:
#     - static_configs: [{targets: ["alertmanager:9093"]}]

# The rules rely on these job names, which Kubernetes's ServiceMonitor also gives.
scrape_configs:
  - job_name: venire-api
    static_configs:
      - targets: ["api-1:8000", "api-2:8000"]
  - job_name: venire-worker
    static_configs:
      - targets: ["worker:8000"]
