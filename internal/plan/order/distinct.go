package order

// Distinct returns the objects that Argo CD uses, in the order given: of several with
// one name, that is the last. It maps each of the others to the one in its place.
func Distinct(objects []*Object, destination string) (used []*Object, replacedBy map[*Object]*Object) {
	key := func(o *Object) ID { return ID{Kind: o.Kind, Namespace: o.NamespaceIn(destination), Name: o.Name} }
	last := make(map[ID]*Object, len(objects))
	for _, o := range objects {
		if !o.IsGenerated {
			last[key(o)] = o
		}
	}
	replacedBy = map[*Object]*Object{}
	for _, o := range objects {
		if o.IsGenerated || last[key(o)] == o {
			used = append(used, o)
		} else {
			replacedBy[o] = last[key(o)]
		}
	}
	return used, replacedBy
}
