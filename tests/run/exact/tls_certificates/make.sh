#!/bin/bash
# Makes `certificates.ts`, for the tests of TLS, with OpenSSL 3. The keys protect nothing.
set -euo pipefail
output="$(cd "$(dirname "$0")" && pwd)/certificates.ts"
folder="$(mktemp -d)"
trap 'rm -r "$folder"' EXIT
cd "$folder"
cat > ca.cnf <<END
[ca]
default_ca = main
[main]
database = index
serial = serial
crlnumber = serial
new_certs_dir = .
default_md = sha256
unique_subject = no
policy = any
[any]
commonName = supplied
END
touch index
echo 1000 > serial

# All the leaves share one key. Each authority has its own.
new_key() { openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "$1.key"; }
new_key leaf

# issue NAME COMMON_NAME ISSUER EXTENSIONS [END]. Without extensions, a certificate is of version 1.
issue() {
  [[ -f $1.key ]] || cp leaf.key "$1.key"
  openssl req -new -key "$1.key" -subj "/CN=$2" -out request
  local options=(-keyfile "$3.key" -startdate 20200101000000Z -enddate "${5:-22000101000000Z}")
  if [[ $1 == "$3" ]]; then options+=(-selfsign); else options+=(-cert "$3.crt"); fi
  if [[ $4 ]]; then tr '|' '\n' <<< "$4" > extensions && options+=(-extfile extensions); fi
  openssl ca -config ca.cnf -batch -notext -in request -out "$1.crt" "${options[@]}" 2> /dev/null
}
authority() { new_key "$1" && issue "$1" "$1" "$2" "basicConstraints=critical,CA:TRUE${3:-}" "${4:-}"; }
host="subjectAltName=DNS:localhost,DNS:*.tests.localhost,IP:127.0.0.1"

authority root root
authority middle root
authority oldRoot oldRoot "" 20210101000000Z
authority shortRoot shortRoot ",pathlen:0"
authority belowShort shortRoot
authority narrow root "|nameConstraints=critical,permitted;DNS:tests.localhost"
authority nonSigner root "|keyUsage=digitalSignature"
new_key impostor && issue impostor root impostor "basicConstraints=CA:TRUE"

issue server server root "$host"
issue client client root "extendedKeyUsage=clientAuth"
issue version1 localhost root ""
issue selfSigned localhost selfSigned "basicConstraints=CA:TRUE"
issue plainSelfSigned localhost plainSelfSigned "basicConstraints=CA:FALSE"
issue expired expired root "$host" 20210101000000Z
issue expiredVersion1 localhost root "" 20210101000000Z
issue revoked revoked root "$host"
issue unknownCritical unknownCritical root "$host|1.2.3.4=critical,DER:0500"
issue forgedVersion1 localhost impostor ""
for issuer in middle oldRoot belowShort narrow nonSigner impostor server plainSelfSigned; do
  issue "by${issuer^}" leaf "$issuer" "$host"
done
issue commonNameByNarrow other.localhost narrow "basicConstraints=CA:FALSE"
openssl ca -config ca.cnf -keyfile root.key -cert root.crt -revoke revoked.crt 2> /dev/null
openssl ca -config ca.cnf -keyfile root.key -cert root.crt -gencrl -crl_lastupdate 20200101000000Z \
  -crl_nextupdate 22000101000000Z -out revocations.crt 2> /dev/null

cp leaf.key key.crt
openssl pkcs8 -topk8 -in leaf.key -passout pass:secret -out lockedKey.crt
openssl ec -in leaf.key -aes128 -passout pass:secret -out traditionalKey.crt 2> /dev/null
openssl pkcs12 -export -inkey leaf.key -in server.crt -passout pass:secret | base64 > archive.crt
{
  echo "// Made by make.sh."
  for file in *.crt; do printf '\nexport const %s = `%s`;\n' "${file%.crt}" "$(cat "$file")"; done
} > "$output"
