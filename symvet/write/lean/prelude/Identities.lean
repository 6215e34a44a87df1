/-! ## Identities

`Is ρ D x f` says that `x` is the quotient `f`: a polynomial in the unknowns `ρ`, times the factors `up`, over the
factors `down`, which are not zero. A factor is a position in the table `D`. Shared factors cancel, and what is left
must vanish. -/

structure Quotient where
  (polynomial : Expr) (up down : List Nat)

/-- Two lists of factors, as those that they share and the rest of each. -/
structure Split where
  (shared left right : List Nat)

def split : List Nat → List Nat → Split
  | [], r => ⟨[], [], r⟩
  | j :: l, r =>
    bif r.contains j then match split l (r.erase j) with | ⟨c, l, r⟩ => ⟨j :: c, l, r⟩
    else match split l r with | ⟨c, l, r⟩ => ⟨c, j :: l, r⟩

def times (D : RArray Expr) (p : Expr) : List Nat → Expr
  | [] => p
  | j :: l => .mul (D.get j) (times D p l)

def repeated (l : List Nat) : Nat → List Nat
  | 0 => []
  | k + 1 => l ++ repeated l k

namespace Quotient
def neg (f : Quotient) : Quotient := ⟨.neg f.polynomial, f.up, f.down⟩
def add (D : RArray Expr) (f g : Quotient) : Quotient :=
  let d := split f.down g.down
  let u := split (f.up ++ d.right) (g.up ++ d.left)
  ⟨.add (times D f.polynomial u.left) (times D g.polynomial u.right), u.shared, f.down ++ d.right⟩
def mul (f g : Quotient) : Quotient :=
  let s := split (f.up ++ g.up) (f.down ++ g.down)
  ⟨.mul f.polynomial g.polynomial, s.left, s.right⟩
def pow (f : Quotient) (k : Nat) : Quotient := ⟨.pow f.polynomial k, repeated f.up k, repeated f.down k⟩
def equal (D : RArray Expr) (f g : Quotient) : Bool :=
  let s := split (f.up ++ g.down) (g.up ++ f.down)
  vanishes (.sub (times D f.polynomial s.left) (times D g.polynomial s.right))
end Quotient

def product (ρ : RArray K) (D : RArray Expr) : List Nat → K
  | [] => 1
  | j :: l => (D.get j).denote ρ * product ρ D l

structure Is (ρ : RArray K) (D : RArray Expr) (x : K) (f : Quotient) : Prop where
  defined : product ρ D f.down ≠ 0
  cleared : x * product ρ D f.down = f.polynomial.denote ρ * product ρ D f.up

section
variable (ρ : RArray K) (D : RArray Expr)

theorem product_append (l r : List Nat) : product ρ D (l ++ r) = product ρ D l * product ρ D r := by
  induction l <;> simp [product, Semiring.one_mul, Semiring.mul_assoc, *]

theorem product_erase {j : Nat} {r : List Nat} (h : j ∈ r) :
    product ρ D r = (D.get j).denote ρ * product ρ D (r.erase j) := by
  induction r with
  | nil => cases h
  | cons i r ih =>
    by_cases e : i = j
    · simp [product, e]
    · simp [product, e, ih (by grind), CommSemiring.mul_left_comm]

theorem product_split (l r : List Nat) :
    product ρ D l = product ρ D (split l r).shared * product ρ D (split l r).left ∧
    product ρ D r = product ρ D (split l r).shared * product ρ D (split l r).right := by
  induction l generalizing r with
  | nil => simp [split, product, Semiring.one_mul]
  | cons j l ih =>
    by_cases h : j ∈ r
    · simp [split, product, h, Semiring.mul_assoc, ← ih, ← product_erase ρ D h]
    · simp [split, product, h, CommSemiring.mul_left_comm _ ((D.get j).denote ρ), ← ih]

theorem product_repeated (l : List Nat) (k : Nat) : product ρ D (repeated l k) = product ρ D l ^ k := by
  induction k <;>
    simp [repeated, product, product_append, Semiring.pow_zero, Semiring.pow_succ, CommSemiring.mul_comm, *]

theorem denote_times (p : Expr) (l : List Nat) : (times D p l).denote ρ = p.denote ρ * product ρ D l := by
  induction l with
  | nil => exact (Semiring.mul_one _).symm
  | cons j l ih => exact (congrArg _ ih).trans (CommSemiring.mul_left_comm ..)

theorem crossed {f g : Quotient} (ok : f.equal D g) :
    f.polynomial.denote ρ * (product ρ D f.up * product ρ D g.down) =
    g.polynomial.denote ρ * (product ρ D g.up * product ρ D f.down) := by
  have e := eq_of_vanishes ρ ok
  have ⟨l, r⟩ := product_split ρ D (f.up ++ g.down) (g.up ++ f.down)
  simp only [denote_times, product_append] at e l r
  rw [l, r, CommSemiring.mul_left_comm, e, CommSemiring.mul_left_comm]

theorem Is.var (i : Nat) (x : K) (e : ρ.get i = x) : Is ρ D x ⟨.var i, [], []⟩ :=
  ⟨Field.zero_ne_one.symm, e ▸ rfl⟩

theorem Is.num (n : Nat) : Is ρ D (OfNat.ofNat n) ⟨.natCast n, [], []⟩ :=
  ⟨Field.zero_ne_one.symm, Semiring.ofNat_eq_natCast (α := K) n ▸ rfl⟩
end

namespace Is
variable {ρ : RArray K} {D : RArray Expr} {x y : K} {f g : Quotient} {up down : List Nat}

theorem same (e : x = y) (a : Is ρ D y f) : Is ρ D x f := e ▸ a

theorem neg (a : Is ρ D x f) : Is ρ D (-x) f.neg :=
  ⟨a.defined, (Ring.neg_mul ..).trans ((congrArg _ a.cleared).trans (Ring.neg_mul ..).symm)⟩

theorem add (a : Is ρ D x f) (b : Is ρ D y g) : Is ρ D (x + y) (f.add D g) := by
  have ⟨a0, a⟩ := a
  have ⟨b0, b⟩ := b
  have ⟨d, e⟩ := product_split ρ D f.down g.down
  have ⟨l, r⟩ := product_split ρ D (f.up ++ (split f.down g.down).right) (g.up ++ (split f.down g.down).left)
  have sum (p q : Expr) : (Expr.add p q).denote ρ = p.denote ρ + q.denote ρ := rfl
  have spread (p q u l r : K) : (p * l + q * r) * u = p * (u * l) + q * (u * r) := by grind
  constructor <;> simp only [Quotient.add, sum, denote_times, product_append]
  · exact fun h => (Field.of_mul_eq_zero h).elim a0 fun h => b0 (by rw [e, h, Semiring.mul_zero])
  · rw [spread, ← l, ← r]
    simp only [product_append, ← Semiring.mul_assoc, ← a, ← b]
    rw [d, e]
    clear a0 b0 a b d e l r sum spread
    grind

theorem minus (a : Is ρ D x f) (b : Is ρ D (-y) g) : Is ρ D (x - y) (f.add D g) :=
  same (Ring.sub_eq_add_neg x y) (a.add b)

theorem sub (a : Is ρ D x f) (b : Is ρ D y g) : Is ρ D (x - y) (f.add D g.neg) := a.minus b.neg

theorem mul (a : Is ρ D x f) (b : Is ρ D y g) : Is ρ D (x * y) (f.mul g) := by
  have ⟨u, d⟩ := product_split ρ D (f.up ++ g.up) (f.down ++ g.down)
  simp only [product_append] at u d
  have cancel (p q fu fd gu gd c l r : K) (f0 : fd ≠ 0) (g0 : gd ≠ 0) (a : x * fd = p * fu) (b : y * gd = q * gu)
      (u : fu * gu = c * l) (d : fd * gd = c * r) : r ≠ 0 ∧ x * y * r = p * q * l := by grind
  have := cancel _ _ _ _ _ _ _ _ _ a.defined b.defined a.cleared b.cleared u d
  exact ⟨this.1, this.2⟩

theorem div (a : Is ρ D x f) (b : Is ρ D y ⟨.num 1, up, down⟩) (y0 : y ≠ 0) :
    Is ρ D (x / y) (f.mul ⟨.num 1, down, up⟩) := by
  have invert (u d : K) (d0 : d ≠ 0) (b : y * d = 1 * u) : u ≠ 0 ∧ y⁻¹ * u = 1 * d := by grind
  have := invert _ _ b.defined b.cleared
  exact same (Field.div_eq_mul_inv x y) (a.mul ⟨this.1, this.2⟩)

theorem pow (k : Nat) (a : Is ρ D x f) : Is ρ D (x ^ k) (f.pow k) := by
  constructor <;> simp only [Quotient.pow, product_repeated]
  · exact fun h => a.defined (Field.of_pow_eq_zero _ _ h)
  · rw [← CommSemiring.mul_pow, a.cleared]; exact CommSemiring.mul_pow ..

/-- The polynomial part is multiplied out here, once, and is a list of factors from then on. -/
theorem factor (up down : List Nat) (a : Is ρ D x f)
    (ok : (split down f.down).left.isEmpty && f.equal D ⟨.num 1, up, down⟩) : Is ρ D x ⟨.num 1, up, down⟩ := by
  simp only [Bool.and_eq_true, List.isEmpty_iff] at ok
  have ⟨l, r⟩ := product_split ρ D down f.down
  rw [ok.1] at l
  have cancel (p fu fd u d c r : K) (f0 : fd ≠ 0) (a : x * fd = p * fu) (l : d = c * 1) (r : fd = c * r)
      (e : p * (fu * d) = 1 * (u * fd)) : d ≠ 0 ∧ x * d = 1 * u := by grind
  have := cancel _ _ _ _ _ _ _ a.defined a.cleared l r (crossed ρ D ok.2)
  exact ⟨this.1, this.2⟩

theorem eq (a : Is ρ D x f) (b : Is ρ D y g) (ok : f.equal D g) : x = y := by
  have cancel (p q fu fd gu gd : K) (f0 : fd ≠ 0) (g0 : gd ≠ 0) (a : x * fd = p * fu) (b : y * gd = q * gu)
      (e : p * (fu * gd) = q * (gu * fd)) : x = y := by grind
  exact cancel _ _ _ _ _ _ a.defined b.defined a.cleared b.cleared (crossed ρ D ok)
end Is
