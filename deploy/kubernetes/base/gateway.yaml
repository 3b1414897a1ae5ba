apiVersion: apps/v1
kind: Deployment
metadata:
  name: venire-gateway
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels: {app.kubernetes.io/name: venire-gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: venire-gateway}
    spec:
      terminationGracePeriodSeconds: 90  # past preStop and nginx's worker_shutdown_timeout
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 101
        runAsGroup: 101
        fsGroup: 101
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: venire-gateway}
      containers:
        - name: nginx
          image: nginx:1.28-alpine  # its stop signal is SIGQUIT, on which nginx drains
          command: [sh, /etc/gateway/start]
          ports:
            - {name: http, containerPort: 8080}
          env:
            # Twice, so that nginx has a second to try. The Service picks a pod for each attempt.
            - {name: GATEWAY_REPLICAS, value: "venire-api:8000 venire-api:8000"}
            - name: VENIRE_API_KEYS
              valueFrom:
                secretKeyRef: {name: venire, key: VENIRE_API_KEYS}
          readinessProbe:
            httpGet: {path: /gateway/healthz, port: http}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /gateway/healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              exec: {command: [sleep, "5"]}  # for every node to learn that the pod has left
          resources:
            requests: {cpu: 250m, memory: 128Mi}
            limits: {memory: 1Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/gateway, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: venire-gateway}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: venire-gateway
  labels: {app.kubernetes.io/name: venire-gateway}
spec:
  selector: {app.kubernetes.io/name: venire-gateway}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: venire-gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: venire-gateway}
