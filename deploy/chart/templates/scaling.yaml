{{- range $name, $service := .Values.services }}
{{- $it := list $ $name }}
{{- if gt (int $service.minReplicas) (int $service.maxReplicas) }}
{{- fail (printf "services.%s.minReplicas is above its maxReplicas. Raise that too." $name) }}
{{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "whodunnit.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "whodunnit.selector" $it | nindent 6 }}
{{- if lt (int $service.minReplicas) (int $service.maxReplicas) }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "whodunnit.metadata" $it | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "whodunnit.name" $it }}}
  minReplicas: {{ $service.minReplicas }}
  maxReplicas: {{ $service.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ $.Values.autoscaling.targetCpuPercent }}}
  behavior:
    # A new replica needs up to a minute to get its share. Judge the load only after that.
    scaleUp:
      policies: [{type: Percent, value: 100, periodSeconds: 60}]
    scaleDown:
      policies: [{type: Pods, value: 1, periodSeconds: 60}]
{{- end }}
{{- end }}
