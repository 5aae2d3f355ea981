#include "Mesh/Exposure.h"

namespace gyre::GYRE_BACKEND {

Buffer<std::uint8_t> MarkExposedPoints(const MeshView& mesh) {
  Buffer<Word> parityBuffer = Buffer<Word>::Zeros(mesh.listedPointCount);
  const Span<Word> parity = parityBuffer.Write();
  ForEach(
      "cancel inner faces", mesh.listedCellCount, GYRE_LAMBDA(Index c) {
        if (!mesh.IsMesh(c)) {
          return;
        }
        const Cell cell = mesh.CellAt(c);
        const Index* id = cell.ids;
        if (cell.shape == Shape::Tetrahedron && id[0] != id[1] && id[0] != id[2] && id[0] != id[3] &&
            id[1] != id[2] && id[1] != id[3] && id[2] != id[3]) {
          const Word terms[4] = {Scramble(id[0]), Scramble(id[1]), Scramble(id[2]), Scramble(id[3])};
          const Word sum = terms[0] + terms[1] + terms[2] + terms[3];
          const Word opposite[4] = {Scramble(sum - terms[0]), Scramble(sum - terms[1]),
                                    Scramble(sum - terms[2]), Scramble(sum - terms[3])};
          GYRE_UNROLL
          for (int k = 0; k < 4; ++k) {
            AtomicXor(parity[id[k]], opposite[0] ^ opposite[1] ^ opposite[2] ^ opposite[3] ^ opposite[k]);
          }
          return;
        }
        ForEachFace(cell, [&](int, const Face& face) {
          const Word key = FaceKey(face, face.size, mesh.dimension);
          for (int i = 0; i < face.size; ++i) {
            if (IsDistinctInLoop(face, face.size, i)) {
              AtomicXor(parity[face[i]], key);
            }
          }
        });
      });
  return Tabulate<std::uint8_t>(
      "mark exposed points", mesh.listedPointCount, GYRE_LAMBDA(Index p) { return parity[p] != 0; });
}

} // namespace gyre::GYRE_BACKEND
