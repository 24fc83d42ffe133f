{{- define "whodunnit.monitoring" -}}
{{ include "whodunnit.metadata" . }}
  {{- with (first .).Values.monitoring.labels }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
{{- if .Values.monitoring.operator }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "whodunnit.monitoring" (list . "metrics") | nindent 2 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: whodunnit
      app.kubernetes.io/instance: {{ quote .Release.Name }}
  podMetricsEndpoints: [{port: metrics}]
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "whodunnit.monitoring" (list . "alerts") | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "whodunnit.monitoring" (list . "dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  whodunnit.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
