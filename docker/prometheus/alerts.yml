groups:
  - name: tidewater
    rules:
      - alert: TidewaterNotReporting
        expr: absent(tidewater_source_behind_seconds) or absent(tidewater_sink_table_lag_seconds)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No worker reports a running source, or none a table of the sink
          description: Look at the workers, their exporters and the connectors' status.

      - alert: TidewaterTaskNotRunning
        expr: kafka_connect_task_status{status!="running"}
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Task {{ $labels.task }} of {{ $labels.connector }} is {{ $labels.status }}"
          description: The trace in the connector's status names the cause and the cure.

      - alert: TidewaterTableStopped
        expr: tidewater_sink_table_stopped == 1
        labels: {severity: critical}
        annotations:
          summary: "The sink has stopped writing {{ $labels.topic }}"
          description: The worker's log names the cause and the cure. Then restart the task.

      - alert: TidewaterSyncFailing
        expr: tidewater_source_table_sync_failed == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The sync of {{ $labels.database }}.{{ $labels.table }} keeps failing"
          description: tidewater status names the cause and the cure.

      - alert: TidewaterMySqlSilent
        expr: tidewater_source_heartbeat_age_seconds > 60
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.connector }} has read nothing from MySQL for {{ $value | humanizeDuration }}"
          description: MySQL cannot be reached, or Kafka takes no more records. The worker's log says which.

      - alert: TidewaterSourceBehind
        expr: tidewater_source_behind_seconds > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.connector }} is {{ $value | humanizeDuration }} behind MySQL"
          description: If MySQL purges binlog files that are still unread, every table is copied again.

      - alert: TidewaterTableLagging
        expr: tidewater_sink_table_lag_seconds > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A change in {{ $labels.topic }} has waited {{ $value | humanizeDuration }} for its commit"
          description: Commits fail, the sink has a backlog, or readers wait for the end of a new copy.

      - alert: TidewaterCommitsFailing
        expr: increase(tidewater_sink_table_commit_failures_total[15m]) > 10
        labels: {severity: warning}
        annotations:
          summary: "Commits of {{ $labels.topic }} keep failing"
          description: The worker's log has the reply of the catalog or the storage.

      - alert: TidewaterRepairPending
        expr: tidewater_source_table_repair_pending == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.database }}.{{ $labels.table }} waits for a repair"
          description: Its rows changed without row events. Readers see it as it was before, until it is copied again.

      - alert: TidewaterFrequentRecopies
        expr: >-
          (increase(tidewater_source_table_recopies_total[1h]) > 5)
          * on (instance, connector, database, table) group_left (reason) tidewater_source_table_copy_reason
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.database }}.{{ $labels.table }} is copied again and again"
          description: "The last time it was because {{ $labels.reason }}."

      - alert: TidewaterInvalidValues
        expr: increase(tidewater_sink_table_invalid_values_total[1h]) > 0
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.topic }} has values that Iceberg cannot hold"
          description: They are NULL, and their text is in the column _invalid_values.
