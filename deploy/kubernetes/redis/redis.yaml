# One server. While it restarts, evaluations go on and batches pause.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: venire-redis
spec:
  serviceName: venire-redis
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: venire-redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: venire-redis}
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7.2-alpine
          args: [redis-server, /etc/redis/redis.conf, --requirepass, $(REDISCLI_AUTH)]
          ports:
            - {name: redis, containerPort: 6379}
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: venire, key: REDIS_PASSWORD}
          readinessProbe:
            exec: {command: [sh, -c, redis-cli ping | grep -q PONG]}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            tcpSocket: {port: redis}
          # Rewriting the append-only file can double the memory in use.
          resources:
            requests: {cpu: 500m, memory: 1536Mi}
            limits: {memory: 2560Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/redis, readOnly: true}
            - {name: data, mountPath: /data}
      volumes:
        - {name: config, configMap: {name: venire-redis}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 8Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: venire-redis
  labels: {app.kubernetes.io/name: venire-redis}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: venire-redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: venire-redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: venire-redis}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [venire-api, venire-worker]}
      ports: [{port: 6379}]
