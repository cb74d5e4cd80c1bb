// Prints each file of a folder that Go parses, with a digest of its tree.
package main

import (
	"crypto/md5"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"reflect"
)

func main() {
	entries, _ := os.ReadDir(os.Args[1])
	for _, entry := range entries {
		tree, err := parser.ParseFile(token.NewFileSet(), os.Args[1]+"/"+entry.Name(), nil, parser.SkipObjectResolution)
		if err == nil {
			digest := md5.New()
			ast.Fprint(digest, nil, tree, func(name string, value reflect.Value) bool {
				return value.Type() != reflect.TypeOf(token.NoPos)
			})
			fmt.Printf("%s %x\n", entry.Name(), digest.Sum(nil))
		}
	}
}
