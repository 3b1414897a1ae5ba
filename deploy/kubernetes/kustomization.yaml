# Everything. Without the Prometheus operator, or with stores of your own, list fewer in yours.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: venire
resources: [base, monitoring, postgresql, redis]
