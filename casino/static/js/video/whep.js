// One viewing of a WHEP stream: an offer is posted, the answer starts the video, and a DELETE ends it.

const REQUEST = { credentials: "omit", referrerPolicy: "no-referrer", cache: "no-store" };

export class Viewing {
  // With no STUN server, nobody but the video server is contacted. It learns this end's address from its packets.
  #peer = new RTCPeerConnection({ iceServers: [], bundlePolicy: "max-bundle" });
  #receiver = this.#peer.addTransceiver("video", { direction: "recvonly" }).receiver;
  #abort = new AbortController();
  #session = null;

  stream = new MediaStream([this.#receiver.track]);

  async open(address) {
    const offer = await this.#peer.createOffer();
    await this.#peer.setLocalDescription(offer);
    const headers = { "Content-Type": "application/sdp" };
    const answer = await fetch(address, { ...REQUEST, method: "POST", headers, body: offer.sdp, signal: this.#abort.signal });
    if (!answer.ok) throw new Error(`The video server answered ${answer.status}.`);
    const session = answer.headers.has("Location") && new URL(answer.headers.get("Location"), answer.url);
    // The page may connect to no other origin.
    if (session.origin === new URL(address).origin) this.#session = session;
    await this.#peer.setRemoteDescription({ type: "answer", sdp: await answer.text() });
  }

  get hasFailed() {
    return ["failed", "closed"].includes(this.#peer.connectionState);
  }

  async framesDecoded() {
    const reports = [...(await this.#receiver.getStats()).values()];
    return reports.find(({ type }) => type === "inbound-rtp")?.framesDecoded ?? 0;
  }

  close() {
    this.#abort.abort();
    // If this is lost, the server drops the session when its packets go unanswered.
    if (this.#session) fetch(this.#session, { ...REQUEST, method: "DELETE", keepalive: true }).catch(() => {});
    this.#session = null;
    this.#peer.close();
  }
}
