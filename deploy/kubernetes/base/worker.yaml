apiVersion: apps/v1
kind: Deployment
metadata:
  name: venire-worker
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels: {app.kubernetes.io/name: venire-worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: venire-worker}
    spec:
      terminationGracePeriodSeconds: 90  # past the drain in venire.toml
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: venire-worker}
      containers:
        - name: venire
          image: venire:local
          args: [worker, --host=0.0.0.0, --port=8000]
          ports:
            - {name: http, containerPort: 8000}
          env:
            - {name: VENIRE_CONFIG, value: /etc/venire/venire.toml}
            # Named, so that a pod cannot start without, on a private Redis of its own.
            - name: REDIS_URL
              valueFrom:
                secretKeyRef: {name: venire, key: REDIS_URL}
            - name: DATABASE_URL  # without it, there is no history
              valueFrom:
                secretKeyRef: {name: venire, key: DATABASE_URL, optional: true}
          envFrom:
            - secretRef: {name: venire-vendors}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          # Patient, since restarting a process that is only busy moves its load to the others.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
          # One process uses one core. A CPU limit would only add pauses.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/venire, readOnly: true}
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: venire}}
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: venire-worker
  labels: {app.kubernetes.io/name: venire-worker}
spec:
  clusterIP: None  # only for Prometheus to find them
  selector: {app.kubernetes.io/name: venire-worker}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: venire-worker
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: venire-worker}
