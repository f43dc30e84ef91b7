// The plain protocol on an Arduino, with a radio on Serial and positions in metres.
// These four are yours to write:
void locate(float &x, float &y);
float sense();
void driveTowards(float x, float y, float speed);  // called often; must not block
void halt();

const int ROBOT = 1;
char line[80];
size_t length = 0;
long order = 0;
bool going = false;
float goalX, goalY, goalSpeed;
unsigned long heardMs = 0, reportedMs = 0;

uint16_t checksum(const char *text) {
  uint16_t crc = 0xFFFF;
  while (*text) {
    crc ^= (uint16_t)(uint8_t)*text++ << 8;
    for (int bit = 0; bit < 8; bit++) crc = crc & 0x8000 ? crc << 1 ^ 0x1021 : crc << 1;
  }
  return crc;
}

float nextField() {
  const char *field = strtok(NULL, ",");
  return field ? atof(field) : 0;
}

void obey() {
  char *star = strchr(line, '*');
  if (!star) return;
  *star = 0;
  if (strtol(star + 1, NULL, 16) != (long)checksum(line) || line[0] == 'R') return;
  heardMs = millis();
  char kind = line[0];
  strtok(line, ",");
  if ((kind != 'G' && kind != 'H') || nextField() != ROBOT) return;
  order = nextField();
  going = kind == 'G';
  goalX = nextField(), goalY = nextField(), goalSpeed = nextField();
}

void report() {
  float x, y;
  locate(x, y);
  String text = String("R,") + ROBOT + "," + millis() + "," + order + "," + String(x, 3) + "," + String(y, 3) + "," + String(sense(), 3);
  Serial.print("$" + text + "*");
  Serial.println(checksum(text.c_str()), HEX);
}

void setup() { Serial.begin(57600); }

void loop() {
  while (Serial.available()) {
    char c = Serial.read();
    if (c == '$') length = 0;
    else if (c == '\n') line[length] = 0, obey(), length = 0;
    else if (length < sizeof line - 1) line[length++] = c;
  }
  if (millis() - heardMs > 3000) going = false;  // the console has gone
  if (going) driveTowards(goalX, goalY, goalSpeed);
  else halt();
  if (millis() - reportedMs >= 250) reportedMs = millis(), report();
}
