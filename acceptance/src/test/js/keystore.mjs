// Another wallet's reading and writing of keystore files: `open FILE PASSWORD` prints the key, `seal KEY PASSWORD` a file.
import { readFileSync } from "node:fs";
import { Hex, Keystore } from "ox";

const [action, subject, password] = process.argv.slice(2);
if (action === "open") {
    const file = JSON.parse(readFileSync(subject, "utf8"));
    console.log(Keystore.decrypt(file, Keystore.toKey(file, { password })));
} else {
    const [key, options] = Keystore.pbkdf2({ password });
    console.log(JSON.stringify(Keystore.encrypt(Hex.from(/** @type {Hex.Hex} */ (subject)), key, options)));
}
