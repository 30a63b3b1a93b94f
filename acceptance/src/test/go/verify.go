// Checks a running log with Go's own note and tlog packages: go run verify.go URL RECORD_ID
package main

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func get(path string) []byte {
	answer := must(http.Get(os.Args[1] + path))
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		log.Fatalf("%s: %s", path, answer.Status)
	}
	return must(io.ReadAll(answer.Body))
}

// Go puts the height of a tile in its path, and C2SP does not.
type tiles struct{}

func (tiles) Height() int                     { return 8 }
func (tiles) SaveTiles([]tlog.Tile, [][]byte) {}
func (tiles) ReadTiles(wanted []tlog.Tile) (data [][]byte, err error) {
	for _, tile := range wanted {
		data = append(data, get("/log/"+strings.Replace(tile.Path(), "tile/8/", "tile/", 1)))
	}
	return data, nil
}

func hashes(encoded []string) (proof []tlog.Hash) {
	for _, each := range encoded {
		proof = append(proof, must(tlog.ParseHash(each)))
	}
	return proof
}

func main() {
	key := must(note.NewVerifier(strings.Fields(string(get("/log/keys")))[0]))
	proof, checkpoint, _ := strings.Cut(string(get("/api/log/receipt/"+os.Args[2])), "\n\n")
	text := strings.Split(must(note.Open([]byte(checkpoint), note.VerifierList(key))).Text, "\n")
	tree := tlog.Tree{N: must(strconv.ParseInt(text[1], 10, 64)), Hash: must(tlog.ParseHash(text[2]))}

	lines := strings.Split(proof, "\n")
	entry := sha256.Sum256(must(base64.StdEncoding.DecodeString(strings.TrimPrefix(lines[1], "extra "))))
	index := must(strconv.ParseInt(strings.TrimPrefix(lines[2], "index "), 10, 64))
	check(tlog.CheckRecord(hashes(lines[3:]), tree.N, tree.Hash, index, tlog.RecordHash(entry[:])))

	// The reader authenticates every tile against the signed root, so each older root is Go's own work.
	reader := tlog.TileHashReader(tree, tiles{})
	for _, older := range []int64{1, 255, 256, 257, 512, 777, tree.N} {
		var served struct{ Proof []string }
		check(json.Unmarshal(get(fmt.Sprintf("/api/log/consistency?from=%d&to=%d", older, tree.N)), &served))
		check(tlog.CheckTree(hashes(served.Proof), tree.N, tree.Hash, older, must(tlog.TreeHash(older, reader))))
	}
	fmt.Printf("record %d of %d\n", index, tree.N)
}
