#include "Mesh/Cells/HighOrder/ReferenceElement.h"

#include <cmath>
#include <map>

// The shape functions of serendipity and bubble-enriched elements. Each element has a polynomial space that
// contains all quadratics, and whose dimension is its number of nodes. Inverting the Vandermonde matrix of
// that space gives the nodal basis. A pyramid's space is rational, since no polynomial space conforms with
// both its triangles and its base.

namespace gyre::GYRE_BACKEND {
namespace {

using Polynomial = std::map<Monomial, double>;

Polynomial ProductOf(const std::vector<Polynomial>& factors) {
  Polynomial product{{{0, 0, 0}, 1}};
  for (const Polynomial& factor : factors) {
    Polynomial next;
    for (const auto& [a, first] : product) {
      for (const auto& [b, second] : factor) {
        next[{a[0] + b[0], a[1] + b[1], a[2] + b[2]}] += first * second;
      }
    }
    product = next;
  }
  return product;
}

Polynomial LinearForm(double constant, double x, double y, double z) {
  return {{{0, 0, 0}, constant}, {{1, 0, 0}, x}, {{0, 1, 0}, y}, {{0, 0, 1}, z}};
}

Polynomial Power(int x, int y, int z) {
  return {{{x, y, z}, 1}};
}

/// Whether the space has this monomial. None has a power above 2.
bool HasMonomial(Shape shape, std::size_t count, int i, int j, int k) {
  switch (shape) {
  case Shape::Triangle: return k == 0 && i + j <= 2;
  case Shape::Quad: return k == 0 && i + j < 4;
  case Shape::Wedge: return i + j <= (count == 15 && k == 2 ? 1 : 2);
  case Shape::Hexahedron: return i / 2 + j / 2 + (count == 20 ? k / 2 : 0) <= 1;
  default: return i + j + k <= 2;
  }
}

void AddPyramidModes(std::size_t count, std::vector<Polynomial>& modes) {
  modes.insert(modes.end(), {Power(1, 1, -1), Power(2, 1, -1), Power(1, 2, -1)});
  if (count == 19) {
    // Each of these linear forms vanishes on one face.
    const Polynomial sides[4] = {LinearForm(0, 1, 0, 1), LinearForm(0, 0, 1, 1), LinearForm(0, -1, 0, 1),
                                 LinearForm(0, 0, -1, 1)};
    const Polynomial base = LinearForm(1, 0, 0, -1);
    modes.push_back(Power(2, 2, -2));
    for (int k = 0; k < 4; ++k) {
      modes.push_back(ProductOf({sides[k], sides[(k + 1) % 4], sides[(k + 2) % 4], base, Power(0, 0, -1)}));
    }
    modes.push_back(ProductOf({sides[0], sides[1], sides[2], sides[3], base, Power(0, 0, -2)}));
  }
}

std::vector<Polynomial> ModesOf(Shape shape, std::size_t count) {
  std::vector<Polynomial> modes;
  for (int n = 0; n < 27; ++n) {
    if (HasMonomial(shape, count, n % 3, n / 3 % 3, n / 9)) {
      modes.push_back(Power(n % 3, n / 3 % 3, n / 9));
    }
  }
  if (shape == Shape::Pyramid) {
    AddPyramidModes(count, modes);
  } else if (shape == Shape::Tetrahedron) {
    const Polynomial sides[4] = {Power(1, 0, 0), Power(0, 1, 0), Power(0, 0, 1), LinearForm(1, -1, -1, -1)};
    for (int k = 0; k < 4; ++k) {
      modes.push_back(ProductOf({sides[k], sides[(k + 1) % 4], sides[(k + 2) % 4]}));
    }
    modes.push_back(ProductOf({sides[0], sides[1], sides[2], sides[3]}));
  }
  // What is left are the bubbles of a triangle, and of a wedge's three layers.
  for (int k = 0; modes.size() < count; ++k) {
    modes.push_back(ProductOf({Power(1, 1, k), LinearForm(1, -1, -1, 0)}));
  }
  return modes;
}

/// At a pyramid's apex, whatever is divided by the height vanishes.
double ValueAt(const Polynomial& mode, const Vec3& at) {
  double sum = 0;
  for (const auto& [powers, coefficient] : mode) {
    if (powers[2] >= 0 || at[2] != 0) {
      sum +=
          coefficient * std::pow(at[0], powers[0]) * std::pow(at[1], powers[1]) * std::pow(at[2], powers[2]);
    }
  }
  return sum;
}

void AddMultiple(Polynomial& sum, const Polynomial& other, double factor) {
  for (const auto& [powers, coefficient] : other) {
    sum[powers] += factor * coefficient;
  }
}

} // namespace

void FitSerendipityBasis(ReferenceElement& element) {
  const std::size_t count = element.nodes.size();
  std::vector<Polynomial> basis = ModesOf(element.shape, count);
  // Gauss-Jordan elimination, with the polynomials as its rows.
  for (std::size_t k = 0; k < count; ++k) {
    const auto valueOf = [&](std::size_t i) { return ValueAt(basis[i], element.nodes[k]); };
    for (std::size_t i = k + 1; i < count; ++i) {
      if (std::fabs(valueOf(i)) > std::fabs(valueOf(k))) {
        std::swap(basis[i], basis[k]);
      }
    }
    Polynomial scaled;
    AddMultiple(scaled, basis[k], 1 / valueOf(k));
    for (std::size_t i = 0; i < count; ++i) {
      AddMultiple(basis[i], scaled, -valueOf(i));
    }
    basis[k] = scaled;
  }
  Polynomial used;
  for (const Polynomial& function : basis) {
    for (const auto& [powers, coefficient] : function) {
      if (coefficient != 0) {
        used[powers] = 1;
      }
    }
  }
  for (const auto& entry : used) {
    element.monomials.push_back(entry.first);
  }
  for (Polynomial& function : basis) {
    for (const Monomial& powers : element.monomials) {
      element.coefficients.push_back(function[powers]);
    }
  }
}

} // namespace gyre::GYRE_BACKEND
