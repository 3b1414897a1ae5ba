# `namespace` keeps apart several Venires in one cluster; elsewhere it is empty.
# After a change here, run deploy/kubernetes/monitoring/write-rules.
groups:
  - name: venire
    rules:
      - alert: VenireDown
        expr: |
          (sum(up{job="venire-api"}) or vector(0)) < 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No Venire replica can be scraped."
          runbook: docs/how-to/runbook.md#veniredown

      - alert: VenireReplicaDown
        expr: |
          up{job=~"venire-(api|worker)"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} of {{ $labels.job }} cannot be scraped."
          runbook: docs/how-to/runbook.md#venirereplicadown

      - alert: VenireErrors
        expr: |
          sum by (namespace) (rate(venire_requests_total{route=~"/v1/.*", status=~"5.."}[5m]))
            / sum by (namespace) (rate(venire_requests_total{route=~"/v1/.*"}[5m])) > 0.05
          and sum by (namespace) (increase(venire_requests_total{route=~"/v1/.*", status=~"5.."}[5m])) > 3
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Over 5% of API requests end in a 5xx."
          runbook: docs/how-to/runbook.md#venireerrors

      - alert: VenireSlow
        expr: |
          histogram_quantile(0.95, sum by (namespace, le) (
            rate(venire_request_duration_seconds_bucket{route="/v1/evaluations"}[5m])
          )) > 30
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over 5% of evaluations take more than 30 seconds."
          runbook: docs/how-to/runbook.md#venireslow

      - alert: VenireJudgeDown
        expr: |
          max by (namespace, judge) (venire_judge_breaker_open) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The judge {{ $labels.judge }} is not being called, since its breaker is open."
          runbook: docs/how-to/runbook.md#venirejudgedown

      - alert: VenireJudgeFailing
        expr: |
          sum by (namespace, judge) (rate(venire_judge_errors_total[10m]))
            / sum by (namespace, judge) (rate(venire_judge_calls_total[10m])) > 0.25
          and sum by (namespace, judge) (increase(venire_judge_calls_total[10m])) > 20
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over a quarter of the calls to {{ $labels.judge }} give no answer."
          runbook: docs/how-to/runbook.md#venirejudgefailing

      - alert: VenireAbstentionSurge
        expr: |
          sum by (namespace, task) (rate(venire_evaluations_total{status="abstained"}[15m]))
            / sum by (namespace, task) (rate(venire_evaluations_total{status!="failed"}[15m]))
            - sum by (namespace, task) (rate(venire_evaluations_total{status="abstained"}[1d]))
            / sum by (namespace, task) (rate(venire_evaluations_total{status!="failed"}[1d])) > 0.15
          and sum by (namespace, task) (increase(venire_evaluations_total{status!="failed"}[15m])) > 50
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Abstentions on {{ $labels.task }} are 15 points above the day's share."
          runbook: docs/how-to/runbook.md#venireabstentionsurge

      - alert: VenirePassRateFalling
        expr: |
          sum by (namespace, monitor) (rate(venire_verdicts_total{verdict="pass"}[1d]))
            / sum by (namespace, monitor) (rate(venire_verdicts_total{verdict=~"pass|fail"}[1d]))
            - sum by (namespace, monitor) (rate(venire_verdicts_total{verdict="pass"}[30m]))
            / sum by (namespace, monitor) (rate(venire_verdicts_total{verdict=~"pass|fail"}[30m])) > 0.1
          and sum by (namespace, monitor) (increase(venire_verdicts_total{verdict=~"pass|fail"}[30m])) > 200
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The pass rate of {{ $labels.monitor }} is 10 points below the day's."
          runbook: docs/how-to/runbook.md#venirepassratefalling

      - alert: VenireCalibrationDrift
        expr: |
          max by (namespace) (venire_calibrations_alerting) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A calibration has drifted, and may have lost its guarantee."
          runbook: docs/how-to/runbook.md#venirecalibrationdrift

      - alert: VenireCalibrationStale
        expr: |
          max by (namespace) (venire_calibrations_stale) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "A calibration was fitted for other judges than those that now sit."
          runbook: docs/how-to/runbook.md#venirecalibrationstale

      - alert: VenireSpendHigh
        expr: |
          sum by (namespace) (increase(venire_judge_cost_usd_total[1h])) > 50
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Judges cost over 50 USD in the last hour."
          runbook: docs/how-to/runbook.md#venirespendhigh

      - alert: VenireSpendCapReached
        expr: |
          sum by (namespace) (rate(venire_problems_total{code="spend_cap_reached"}[15m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A tenant is being refused at its daily spend cap."
          runbook: docs/how-to/runbook.md#venirespendcapreached

      - alert: VenireRedisDown
        expr: |
          min by (namespace) (avg_over_time(venire_redis_up[2m])) < 0.5
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A replica has been without Redis for most of the last 2 minutes."
          runbook: docs/how-to/runbook.md#venireredisdown

      - alert: VenireHistoryDown
        expr: |
          min by (namespace) (venire_history_up) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A replica cannot write to the history database."
          runbook: docs/how-to/runbook.md#venirehistorydown

      - alert: VenireHistoryDropped
        expr: |
          sum by (namespace) (increase(venire_history_dropped_total[15m])) > 0
        labels: {severity: critical}
        annotations:
          summary: "Evaluations are being lost to history."
          runbook: docs/how-to/runbook.md#venirehistorydropped

      - alert: VenireNoWorker
        expr: |
          (sum(up{job="venire-worker"}) or vector(0)) < 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "No worker can be scraped, so batches wait and their backlog is unknown."
          runbook: docs/how-to/runbook.md#venirenoworker

      - alert: VenireBatchBacklog
        expr: |
          max by (namespace, kind) (venire_job_backlog_rows)
            / sum by (namespace, kind) (rate(venire_job_rows_total{outcome!="postponed"}[15m])) > 21600
          and sum by (namespace, kind) (rate(venire_job_rows_total{outcome!="postponed"}[15m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "At this pace the {{ $labels.kind }} backlog needs over 6 hours."
          runbook: docs/how-to/runbook.md#venirebatchbacklog

      - alert: VenireBatchStalled
        expr: |
          max by (namespace, kind) (venire_job_backlog_rows) > 0
          unless sum by (namespace, kind) (rate(venire_job_rows_total{outcome!="postponed"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Rows of kind {{ $labels.kind }} wait, and none gets a result."
          runbook: docs/how-to/runbook.md#venirebatchstalled
