# The Job of some workers. Manifests fills in its own values, and adds the containers and the parts of the parcel.
apiVersion: batch/v1
kind: Job
spec:
  completionMode: Indexed
  completions: ${workers}
  parallelism: ${workers}
  # No worker is started again, and one that fails ends no other.
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: ${seconds}
  ttlSecondsAfterFinished: 120
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # A service named emqx would otherwise set EMQX_PORT, which EMQX takes for a setting.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: ${user}
        runAsGroup: ${user}
        fsGroup: ${user}
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              ${label}: ${name}
      volumes:
        - {name: parcel, projected: {}}
        - {name: unpacked, emptyDir: {medium: Memory}}
        - {name: scratch, emptyDir: {}}
        - name: leader
          downwardAPI:
            items:
              - {path: signal, fieldRef: {fieldPath: "metadata.annotations['${signal}']"}}
