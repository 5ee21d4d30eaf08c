// Package jsontree walks decoded JSON: maps, lists and the scalars in them.
//
// Keys are visited in sorted order, so that a result never depends on map order.
package jsontree

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// A Path leads from the root to a node. Each step is a key, or the index of an item in a list.
type Path []string

// Walk visits every node, a parent before its children. It skips the children if visit returns false.
// The path is valid only during the call.
func Walk(tree any, visit func(path Path, node any) bool) { walk(nil, tree, visit) }

func walk(path Path, node any, visit func(Path, any) bool) {
	if !visit(path, node) {
		return
	}
	switch node := node.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			walk(append(path, key), node[key], visit)
		}
	case []any:
		for i, item := range node {
			walk(append(path, strconv.Itoa(i)), item, visit)
		}
	}
}

// Leaves returns the strings, numbers and flags in a tree.
func Leaves(tree any) (leaves []any) {
	Walk(tree, func(_ Path, node any) bool {
		switch node.(type) {
		case nil, map[string]any, []any:
		default:
			leaves = append(leaves, node)
		}
		return true
	})
	return leaves
}

// Strings returns the strings in a tree, without its keys.
func Strings(tree any) (texts []string) {
	for _, leaf := range Leaves(tree) {
		if text, isText := leaf.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// Objects returns the objects in a tree, the shallower ones first.
func Objects(tree any) []map[string]any {
	var byDepth [][]map[string]any
	Walk(tree, func(path Path, node any) bool {
		if len(path) == len(byDepth) {
			byDepth = append(byDepth, nil)
		}
		if object, isObject := node.(map[string]any); isObject {
			byDepth[len(path)] = append(byDepth[len(path)], object)
		}
		return true
	})
	return slices.Concat(byDepth...)
}

// Rewrite returns a copy of a tree in which each string is replaced. The keys stay.
func Rewrite(tree any, replace func(string) any) any {
	switch node := tree.(type) {
	case map[string]any:
		copied := make(map[string]any, len(node))
		for _, key := range slices.Sorted(maps.Keys(node)) {
			copied[key] = Rewrite(node[key], replace)
		}
		return copied
	case []any:
		copied := make([]any, len(node))
		for i, item := range node {
			copied[i] = Rewrite(item, replace)
		}
		return copied
	case string:
		return replace(node)
	}
	return tree
}

// Object returns the node if it is an object, and otherwise nil.
func Object(node any) map[string]any {
	object, _ := node.(map[string]any)
	return object
}

// List returns the node if it is a list, and otherwise nil.
func List(node any) []any {
	list, _ := node.([]any)
	return list
}

// Text returns the node if it is a string, and otherwise "".
func Text(node any) string {
	text, _ := node.(string)
	return text
}

// Scalar returns a string or a number as text, and anything else as "".
func Scalar(node any) string {
	if number, isNumber := node.(json.Number); isNumber {
		return number.String()
	}
	return Text(node)
}
