// Reads lines of {"frame": hex, "id": n, "fields": {...}}. For each it prints what node-mavlink
// makes of our frame, and its own frames for those fields in MAVLink 2 and, where it can, 1.
const mavlink = require('node-mavlink');

const registry = Object.assign({}, ...['minimal', 'standard', 'common', 'ardupilotmega'].map((dialect) => mavlink[dialect].REGISTRY));

async function decode(frame) {
  const splitter = new mavlink.MavLinkPacketSplitter();
  splitter.end(frame);
  for await (const packet of splitter.pipe(new mavlink.MavLinkPacketParser())) {
    const kind = registry[packet.header.msgid];
    const message = packet.protocol.data(packet.payload, kind);
    const plain = (value) => (typeof value === 'bigint' ? Number(value) : value);
    return { name: kind.MSG_NAME, fields: Object.fromEntries(kind.FIELDS.map((field) => [field.source, plain(message[field.name])])) };
  }
  return {};
}

function encode(protocol, kind, fields) {
  const message = new kind();
  for (const field of kind.FIELDS) {
    const value = fields[field.source] ?? message[field.name];
    message[field.name] = field.type === 'uint64_t' ? BigInt(value) : value;
  }
  return protocol.serialize(message, 0).toString('hex');
}

(async () => {
  for await (const line of require('readline').createInterface({ input: process.stdin })) {
    const { frame, id, fields } = JSON.parse(line);
    const kind = registry[id];
    console.log(JSON.stringify({
      ...(await decode(Buffer.from(frame, 'hex'))),
      v2: encode(new mavlink.MavLinkProtocolV2(1, 1), kind, fields),
      v1: id < 256 ? encode(new mavlink.MavLinkProtocolV1(1, 1), kind, fields) : '',
      extensions: kind.FIELDS.filter((field) => field.extension).map((field) => field.source),
    }));
  }
})();
