# MediaMTX for dealer tables: a camera publishes, and browsers watch over WHEP. See docs/operators/video.md.
# Replace the two host names and the password.

# Only WebRTC faces the world.
api: false
metrics: false
pprof: false
playback: false
hls: false
rtmp: false
srt: false

# For an encoder on this machine.
rtsp: true
rtspAddress: 127.0.0.1:8554
rtspTransports: [tcp]

# WHEP and WHIP. Put a proxy with TLS in front of this address.
webrtc: true
webrtcAddress: 127.0.0.1:8889
webrtcAllowOrigins: ["https://casino.example.com"]

# The picture itself, which browsers fetch directly from these ports. There is no STUN server.
webrtcLocalUDPAddress: :8189
webrtcLocalTCPAddress: :8189
webrtcIPsFromInterfaces: false
webrtcAdditionalHosts: [video.example.com]
webrtcICEServers2: []

# By default anyone may publish, and so could replace the dealer's picture.
authInternalUsers:
  - user: any
    permissions: [{action: read}]
  - user: camera
    pass: change-me
    permissions: [{action: publish}]

paths:
  studio:
