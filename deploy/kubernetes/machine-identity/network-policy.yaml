apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: venire-machine-identity
spec:
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [venire-api, venire-worker]}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock: {cidr: 169.254.169.254/32}  # EC2's instance roles, and GKE with Dataplane V2
        - ipBlock: {cidr: 169.254.170.23/32}  # EKS Pod Identity
        - ipBlock: {cidr: "fd00:ec2::23/128"}  # the same, over IPv6
      ports: [{port: 80}]
    - to:
        - ipBlock: {cidr: 169.254.169.252/32}  # GKE without Dataplane V2
      ports: [{port: 988}]
