// Publishes a test pattern by WHIP: green on the left, magenta on the right, and a bar that moves.
async ([address, login]) => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 180 });
  const pen = canvas.getContext("2d");
  const [track] = canvas.captureStream(0).getVideoTracks();
  let frame = 0;
  clearInterval(window.camera?.timer);
  window.camera?.peer.close();
  const peer = new RTCPeerConnection({ iceServers: [] });
  const timer = setInterval(() => {
    if (camera.isFrozen) return;
    for (const [colour, left, width] of [["#0f0", 0, 160], ["#f0f", 160, 160], ["#fff", 140 + (frame++ % 36), 4]]) {
      pen.fillStyle = colour;
      pen.fillRect(left, 0, width, 180);
    }
    track.requestFrame();
  }, 200);
  window.camera = { peer, timer, isFrozen: false };

  peer.addTransceiver(track, { direction: "sendonly" });
  const offer = await peer.createOffer();
  await peer.setLocalDescription(offer);
  const headers = { "Content-Type": "application/sdp", Authorization: `Basic ${btoa(login)}` };
  const answer = await fetch(address, { method: "POST", headers, body: offer.sdp });
  if (answer.ok) await peer.setRemoteDescription({ type: "answer", sdp: await answer.text() });
  return answer.status;
}
