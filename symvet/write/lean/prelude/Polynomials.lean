/-! ## Polynomials

A normal form that Lean's kernel computes quickly, since it has fast natural numbers. A monomial is one number, whose
digits are the exponents. Monomials multiply by adding, provided that the degree stays below the base. A coefficient is
a difference of two natural numbers. The functions call recursors directly, which the kernel unfolds in the fewest
steps. -/

open Lean (RArray)
open Lean.Grind.CommRing (Expr)

/-- `cons m a b p` is `(a - b) * m + p`. -/
inductive Poly | nil | cons (m a b : Nat) (p : Poly)

def base : Nat := 4294967296

namespace Poly
def add (p : Poly) : Poly → Poly :=
  p.rec (fun q => q) fun m a b p rest q =>
    q.rec (cons m a b p) fun n c d q more =>
      (Nat.ble m n).rec (cons n c d more)
        ((Nat.beq m n).rec (cons m a b (rest (cons n c d q)))
          ((Nat.beq (a.add c) (b.add d)).rec (cons m (a.add c) (b.add d) (rest q)) (rest q)))
def scale (n c d : Nat) (p : Poly) : Poly :=
  p.rec nil fun m a b _ rest => cons (m.add n) ((a.mul c).add (b.mul d)) ((a.mul d).add (b.mul c)) rest
def neg (p : Poly) : Poly := p.rec nil fun m a b _ rest => cons m b a rest
def rows (p q : Poly) : Poly := p.rec nil fun m a b _ rest => (q.scale m a b).add rest
def shorter (p : Poly) : Poly → Bool := p.rec (fun _ => true) fun _ _ _ _ rest q => q.rec false fun _ _ _ q _ => rest q
def mul (p q : Poly) : Poly := (p.shorter q).rec (q.rows p) (p.rows q)
def num (a b : Nat) : Poly := (Nat.beq a b).rec (cons 0 a b nil) nil
def pow (p : Poly) (k : Nat) : Poly := k.rec (num 1 0) fun _ rest => rest.mul p
def int (k : Int) : Poly := k.rec (fun n => num n 0) fun n => num 0 n.succ
def of (e : Expr) : Poly :=
  e.rec int (fun n => num n 0) int (fun i => cons (Nat.pow base i) 1 0 nil) (fun _ p => p.neg) (fun _ _ p q => p.add q)
    (fun _ _ p q => p.add q.neg) (fun _ _ p q => p.mul q) (fun _ k p => p.pow k)
end Poly

def degree (e : Expr) : Nat :=
  e.rec (fun _ => 0) (fun _ => 0) (fun _ => 0) (fun _ => 1) (fun _ d => d) (fun _ _ d e => d.add (e.sub d))
    (fun _ _ d e => d.add (e.sub d)) (fun _ _ d e => d.add e) (fun _ k d => d.mul k)

def vanishes (e : Expr) : Bool := (degree e).blt base && (Poly.of e).rec true fun _ _ _ _ _ => false

/-- `Mono ρ i m d x`: the digits of `m`, each at most `d`, are the exponents in `x` of the unknowns from `i` on. -/
inductive Mono (ρ : RArray K) : Nat → Nat → Nat → K → Prop
  | one {i d} : Mono ρ i 0 d 1
  | digit {i m d x} (k : Nat) : k ≤ d → Mono ρ (i + 1) m d x → Mono ρ i (k + base * m) d (ρ.get i ^ k * x)

attribute [local instance] Semiring.natCast Ring.intCast

/-- `Sums ρ d p x`: `p` has the value `x`, and no exponent above `d`. -/
inductive Sums (ρ : RArray K) (d : Nat) : Poly → K → Prop
  | nil {z} : z = 0 → Sums ρ d .nil z
  | cons {m a b : Nat} {p x y z} : Mono ρ 0 m d x → Sums ρ d p y → z = (a - b : K) * x + y → Sums ρ d (.cons m a b p) z

section
variable {ρ : RArray K} {i m n d e : Nat} {x y : K} {p q : Poly}

theorem Mono.widen (a : Mono ρ i m d x) (h : d ≤ e) : Mono ρ i m e x := by
  induction a with
  | one => exact .one
  | digit k small _ ih => exact .digit k (by omega) (ih h)

theorem Mono.parts (a : Mono ρ i m d x) :
    ∃ k n y, k ≤ d ∧ m = k + base * n ∧ x = ρ.get i ^ k * y ∧ Mono ρ (i + 1) n d y := by
  cases a with
  | one => exact ⟨0, 0, 1, by omega, rfl, by grind, .one⟩
  | digit k small a => exact ⟨k, _, _, small, rfl, rfl, a⟩

theorem Mono.mul (a : Mono ρ i m d x) (b : Mono ρ i n e y) : Mono ρ i (m + n) (d + e) (x * y) := by
  induction a generalizing n y with
  | one => rw [Nat.zero_add, Semiring.one_mul]; exact b.widen (by omega)
  | @digit i m d x k small _ ih =>
    obtain ⟨l, n, y, _, rfl, rfl, rest⟩ := b.parts
    rw [show k + base * m + (l + base * n) = k + l + base * (m + n) by grind,
      show ρ.get i ^ k * x * (ρ.get i ^ l * y) = ρ.get i ^ (k + l) * (x * y) by rw [Semiring.pow_add]; grind]
    exact .digit _ (by omega) (ih rest)

theorem Mono.unit (a : Mono ρ i m d x) (h : m = 0) : x = 1 := by
  induction a with
  | one => rfl
  | digit k _ _ ih =>
    unfold base at h
    rw [show k = 0 by omega, ih (by omega), Semiring.pow_zero, Semiring.mul_one]

theorem Mono.unique (a : Mono ρ i m d x) (b : Mono ρ i n d y) (h : m = n) (low : d < base) : x = y := by
  induction a generalizing n y with
  | one => exact (b.unit h.symm).symm
  | digit k small _ ih =>
    obtain ⟨l, n, y, _, rfl, rfl, rest⟩ := b.parts
    unfold base at *
    rw [show k = l by omega, ih rest (by omega) low]

theorem Mono.var (j : Nat) : Mono ρ i (base ^ j) 1 (ρ.get (i + j)) := by
  induction j generalizing i with
  | zero => simpa [Semiring.pow_one, Semiring.mul_one] using Mono.digit (ρ := ρ) (i := i) 1 (Nat.le_refl 1) .one
  | succ j ih =>
    simpa [Semiring.pow_zero, Semiring.one_mul, Nat.pow_succ', Nat.add_assoc, Nat.add_comm 1]
      using Mono.digit 0 (Nat.zero_le 1) (ih (i := i + 1))

theorem Sums.same (a : Sums ρ d p x) (h : y = x) : Sums ρ d p y := h ▸ a

theorem Sums.widen (a : Sums ρ d p x) (h : d ≤ e) : Sums ρ e p x := by
  induction a with
  | nil z => exact .nil z
  | cons m _ z ih => exact .cons (m.widen h) ih z

theorem Sums.add (s : Sums ρ d p x) (t : Sums ρ d q y) (low : d < base) : Sums ρ d (p.add q) (x + y) := by
  induction s generalizing q y with
  | nil z => exact t.same (by grind)
  | @cons m a b p _ _ _ u s z rest =>
    induction t with
    | nil w => exact .cons u s (by grind)
    | @cons n c e q _ _ _ v t w more =>
      show Sums ρ d ((Nat.ble m n).rec (.cons n c e ((Poly.cons m a b p).add q))
        ((Nat.beq m n).rec (.cons m a b (p.add (.cons n c e q)))
          ((Nat.beq (a + c) (b + e)).rec (.cons m (a + c) (b + e) (p.add q)) (p.add q)))) _
      cases Nat.ble m n
      · exact .cons v more (by grind)
      cases h : Nat.beq m n
      · exact .cons u (rest (.cons v t w)) (by grind)
      have := u.unique v (Nat.eq_of_beq_eq_true h) low
      cases h : Nat.beq (a + c) (b + e)
      · exact .cons u (rest t) (by simp only [Semiring.natCast_add]; grind)
      · have h : ((a + c : Nat) : K) = (b + e : Nat) := by rw [Nat.eq_of_beq_eq_true h]
        simp only [Semiring.natCast_add] at h
        exact (rest t).same (by grind)

theorem Sums.scale (a b : Nat) (u : Mono ρ 0 m e y) (s : Sums ρ d p x) :
    Sums ρ (d + e) (p.scale m a b) ((a - b : K) * y * x) := by
  induction s with
  | nil z => exact .nil (by grind)
  | cons v _ z ih =>
    exact .cons (v.mul u) ih (by simp only [Nat.add_eq, Nat.mul_eq, Semiring.natCast_add, Semiring.natCast_mul]; grind)

theorem Sums.neg (s : Sums ρ d p x) : Sums ρ d p.neg (-x) := by
  induction s with
  | nil z => exact .nil (by grind)
  | cons v _ z ih => exact .cons v ih (by grind)

theorem Sums.rows (s : Sums ρ d p x) (t : Sums ρ e q y) (low : e + d < base) : Sums ρ (e + d) (p.rows q) (x * y) := by
  induction s with
  | nil z => exact .nil (by grind)
  | @cons m a b _ _ _ _ u _ z ih => exact ((t.scale a b u).add ih low).same (by grind)

theorem Sums.mul (s : Sums ρ d p x) (t : Sums ρ e q y) (low : d + e < base) : Sums ρ (d + e) (p.mul q) (x * y) := by
  unfold Poly.mul
  cases p.shorter q
  · exact (t.rows s low).same (CommSemiring.mul_comm x y)
  · exact (s.rows t (by omega)).widen (by omega)

theorem Sums.num (a b : Nat) : Sums ρ d (.num a b) (a - b : K) := by
  unfold Poly.num
  cases h : Nat.beq a b
  · exact .cons .one (.nil rfl) (by grind)
  · exact .nil (by rw [Nat.eq_of_beq_eq_true h]; grind)

theorem Sums.nat (a : Nat) : Sums ρ d (.num a 0) (a : K) := (num a 0).same (by rw [Semiring.natCast_zero]; grind)

theorem Sums.int (k : Int) : Sums ρ d (.int k) (k : K) := by
  cases k with
  | ofNat n => exact (nat n).same (Ring.intCast_natCast n)
  | negSucc n =>
    refine (num 0 (n + 1)).same ?_
    rw [show Int.negSucc n = -((n + 1 : Nat) : Int) from rfl, Ring.intCast_neg, Ring.intCast_natCast,
      Semiring.natCast_zero]
    grind

theorem Sums.pow (s : Sums ρ d p x) (k : Nat) (low : d * k < base) : Sums ρ (d * k) (p.pow k) (x ^ k) := by
  induction k with
  | zero => exact (nat 1).same (by rw [Semiring.natCast_one, Semiring.pow_zero])
  | succ k ih => exact ((ih (by grind)).mul s low).same (Semiring.pow_succ x k)

theorem Sums.of (e : Expr) (low : degree e < base) : Sums ρ (degree e) (.of e) (e.denote ρ) := by
  induction e with
  | num k => exact (int k).same (CommRing.denoteInt_eq k)
  | natCast n => exact nat n
  | intCast k => exact int k
  | var i =>
    refine .cons (Mono.var i) (.nil rfl) ?_
    show ρ.get i = _
    rw [Semiring.natCast_zero, Semiring.natCast_one, Nat.zero_add]; grind
  | neg a ih => exact (ih low).neg
  | add a b s t =>
    have h : degree (.add a b) = degree a + (degree b - degree a) := rfl
    exact ((s (by omega)).widen (by omega)).add ((t (by omega)).widen (by omega)) low
  | sub a b s t =>
    have h : degree (.sub a b) = degree a + (degree b - degree a) := rfl
    exact (((s (by omega)).widen (by omega)).add ((t (by omega)).widen (by omega)).neg low).same
      (Ring.sub_eq_add_neg ..)
  | mul a b s t =>
    have h : degree (.mul a b) = degree a + degree b := rfl
    exact (s (by omega)).mul (t (by omega)) low
  | pow a k s =>
    cases k with
    | zero => exact (nat 1).same ((Semiring.pow_zero _).trans Semiring.natCast_one.symm)
    | succ k =>
      have h : degree (.pow a (k + 1)) = degree a * k + degree a := rfl
      exact (s (by omega)).pow (k + 1) low
end

theorem eq_of_vanishes (ρ : RArray K) {a b : Expr} (ok : vanishes (.sub a b)) : a.denote ρ = b.denote ρ := by
  simp only [vanishes, Bool.and_eq_true, Nat.blt_eq] at ok
  have s : Sums ρ _ _ (a.denote ρ - b.denote ρ) := Sums.of (.sub a b) ok.1
  generalize Poly.of (.sub a b) = p at *
  cases s with
  | nil z => exact AddCommGroup.sub_eq_zero_iff.mp z
  | cons => cases ok.2
