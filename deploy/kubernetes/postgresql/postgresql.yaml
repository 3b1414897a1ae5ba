# One server. While it restarts, evaluations go on and their history waits in memory.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: venire-postgresql
spec:
  serviceName: venire-postgresql
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: venire-postgresql}
  template:
    metadata:
      labels: {app.kubernetes.io/name: venire-postgresql}
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 70
        runAsGroup: 70
        fsGroup: 70
        fsGroupChangePolicy: OnRootMismatch  # it refuses files that its group may write
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postgresql
          image: postgres:17-alpine
          ports:
            - {name: postgresql, containerPort: 5432}
          env:
            - {name: PGDATA, value: /data/postgresql}  # the volume's root is not empty
            - {name: POSTGRES_USER, value: venire}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: venire, key: POSTGRES_PASSWORD}
          readinessProbe:
            exec: {command: [pg_isready, -q, -h, 127.0.0.1, -U, venire]}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            tcpSocket: {port: postgresql}
            initialDelaySeconds: 60
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: run, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: run, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 32Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: venire-postgresql
  labels: {app.kubernetes.io/name: venire-postgresql}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: venire-postgresql}
  ports:
    - {name: postgresql, port: 5432, targetPort: postgresql}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: venire-postgresql
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: venire-postgresql}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [venire-api, venire-worker]}
      ports: [{port: 5432}]
