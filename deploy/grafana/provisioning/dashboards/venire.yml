apiVersion: 1
providers:
  - name: Venire
    type: file
    options:
      path: /etc/grafana/dashboards
