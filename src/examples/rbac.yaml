# The least that '--on kubernetes' needs in a namespace. The pods themselves get no access to the cluster.
#   kubectl apply --namespace NAME --filename rbac.yaml
#   kubectl create rolebinding brokercast --namespace NAME --role brokercast --user USER
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: brokercast
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, get, delete]}
  - {apiGroups: [''], resources: [pods], verbs: [get, list, watch, patch]}
  - {apiGroups: [''], resources: [pods/log], verbs: [get]}
  - {apiGroups: [''], resources: [secrets], verbs: [create]}
