# Two replicas on a PostgreSQL of your own, at http://gridway:8080 within the cluster. It needs Kubernetes 1.30.
#
# Push the image to your registry and put its name below. Then:
#
#   kubectl create secret generic gridway \
#     --from-literal GRIDWAY_STORE=postgres://user:password@host/database --from-literal GRIDWAY_API_KEYS=some-key
#   kubectl apply --filename deploy/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gridway
spec:
  replicas: 2
  selector:
    matchLabels: {app: gridway}
  template:
    metadata:
      labels: {app: gridway}
    spec:
      # Or the Service below would set GRIDWAY_PORT and the like.
      enableServiceLinks: false
      containers:
        - name: gridway
          image: gridway
          ports:
            - {name: http, containerPort: 8080}
          envFrom:
            - secretRef: {name: gridway}
          env:
            - {name: GRIDWAY_LOG_FORMAT, value: json}
            # Longer than the 600 s for which Google's load balancers keep a connection.
            - {name: GRIDWAY_IDLE_SECONDS, value: "620"}
          # gridway's workers and limits follow from these. With 2Gi it takes maps of 4096 × 4096 cells.
          resources:
            limits: {cpu: "2", memory: 2Gi}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          lifecycle:
            # It serves on until the Service has stopped sending it requests. The kubelet itself does the sleeping.
            preStop:
              sleep: {seconds: 5}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: gridway
spec:
  selector: {app: gridway}
  ports:
    - {name: http, port: 8080, targetPort: http}
